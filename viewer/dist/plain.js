var k={turnsPerSecond:2};var z=class{constructor(t,e=()=>{}){this.size=t;this.onMove=e;this.centre=[t[0]/2,t[1]/2]}size;onMove;zoom=1;centre;#t=[1,1];get scale(){return this.zoom*Math.min(this.#t[0]/this.size[0],this.#t[1]/this.size[1])}aim(t,e){this.#t=e,this.centre=L(r=>{let s=Math.min(this.size[r],e[r]/this.scale)/2;return Math.max(s,Math.min(this.size[r]-s,this.centre[r]))}),t.translate(e[0]/2,e[1]/2),t.scale(this.scale,this.scale),t.translate(-this.centre[0],-this.centre[1]),t.beginPath(),t.rect(0,0,...this.size),t.clip(),t.imageSmoothingEnabled=!1}onBoard(t){return L(e=>this.centre[e]+(t[e]-this.#t[e]/2)/this.scale)}zoomBy(t,e=L(r=>this.#t[r]/2)){let r=this.onBoard(e);this.zoom=Math.max(1,Math.min(24,this.zoom*t));let s=this.onBoard(e);this.centre=L(i=>this.centre[i]+r[i]-s[i]),this.onMove()}panBy(t){this.centre=L(e=>this.centre[e]-t[e]/this.scale),this.onMove()}approach(t,e){this.centre=L(r=>this.centre[r]+(t[r]-this.centre[r])*e)}listen(t,e){let r=new Map,s=()=>{let[i,o]=r.values();return Math.hypot(i[0]-o[0],i[1]-o[1])||1};t.onwheel=i=>{if(!i.ctrlKey&&!e())return;i.preventDefault();let o=Math.max(-1,Math.min(1,i.deltaY/(i.deltaMode?3:100)));this.zoomBy(1.3**-o,[i.offsetX,i.offsetY])},t.ondblclick=i=>{this.zoomBy(this.zoom>1?0:4,[i.offsetX,i.offsetY])},t.onpointerdown=i=>{t.setPointerCapture(i.pointerId),r.set(i.pointerId,[i.offsetX,i.offsetY])},t.onlostpointercapture=i=>r.delete(i.pointerId),t.onpointermove=({pointerId:i,offsetX:o,offsetY:c})=>{let[l,m]=[r.get(i),[o,c]];if(!l||!m)return;let u=r.size>1&&s();r.set(i,m),u&&this.zoomBy(s()/u,m),this.panBy(L(h=>(m[h]-l[h])/r.size))}}};function L(n){return[n(0),n(1)]}var q="#12161c",xt="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff",rt=["circle","square","diamond","triangle"],kt={square:4,diamond:4,triangle:3,hexagon:6,star:10},it=xt.split(" "),C=n=>it[n%it.length],U=n=>rt[n%rt.length];function A(n,t,[e,r],s){if(t==="circle"){n.moveTo(e+s,r),n.arc(e,r,s,0,2*Math.PI);return}let i=kt[t];for(let o=0;o<i;o++){let c=2*Math.PI*(o+(t==="square"?.5:0))/i,l=t==="star"?o%2?.65:1.4:.85+1.5/i,[m,u]=[Math.sin(c)*s*l,-Math.cos(c)*s*l];n[o?"lineTo":"moveTo"](e+m,r+u)}n.closePath()}function R(n,t,e,r){n.beginPath();for(let s of t)n.lineTo(...s);n.strokeStyle=e,n.lineWidth=r,n.stroke()}function st(n,[t,e],r,s){for(let i of[r,-r]){let o=[[t-r,e-i],[t+r,e+i]];R(n,o,s,r/2)}}function F(n,t,e,r,s="#fff"){n.save(),n.translate(...e),n.scale(r/16,r/16),Object.assign(n,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(n,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(n,{strokeStyle:q,fillStyle:s}),n.strokeText(t,0,1),n.fillText(t,0,1),n.restore()}function a(n,t,...e){let r=document.createElement(n);return t&&(r.className=`lv-${t}`),y(r,...e)}function y(n,...t){return n.replaceChildren(...t.filter(e=>!!e)),n}function D(n,t,e){let r=Object.assign(a("button","button",n),{type:"button",title:t,onclick:e});return r.ariaLabel=t,r}function T(n){let[t,e]=["svg","path"].map(r=>document.createElementNS("http://www.w3.org/2000/svg",r));return t.setAttribute("viewBox","0 0 16 16"),e.setAttribute("d",n),t.append(e),t}function O(n){let t=n.className.startsWith("lv-"),e=t?devicePixelRatio:1,r=t?n.clientWidth:n.width,s=t?n.clientHeight:n.height,[i,o]=[r,s].map(l=>Math.round(l*e));(n.width!==i||n.height!==o)&&Object.assign(n,{width:i,height:o});let c=n.getContext("2d");return c.reset(),c.scale(e,e),c.fillStyle=q,c.fillRect(0,0,r,s),{pen:c,width:r,height:s}}function $(n,t,e){let r=0,s=()=>{r||=requestAnimationFrame(()=>{r=0,e()})},i=new ResizeObserver(s);return i.observe(n),t.addEventListener("abort",()=>{i.disconnect(),cancelAnimationFrame(r)}),s}var Mt=40;function at(n){let{note:t,marks:e}=Object(n),r=t===void 0&&e===void 0?n:t;return typeof r=="string"?r:JSON.stringify(r,null,1)??""}function lt(n,t,e,r,s){let{marks:i}=Object(t);for(let o of Array.isArray(i)?i:[]){let{at:c,to:l,radius:m,text:u,color:h}=Object(o);if(!ot(c))continue;let g=typeof h=="string"&&CSS.supports("color",h)?h:s,[b,f]=e(c),p=e([c[0]+(Number.isFinite(m)?Number(m):0),c[1]]),v=Math.hypot(p[0]-b,p[1]-f)||Math.max(.7,6/r);if(ot(l)){let[w,d]=e(l,c),x=Math.atan2(d-f,w-b),S=M=>[w-Math.cos(x+M)*9/r,d-Math.sin(x+M)*9/r];R(n,[[b,f],[w,d],S(.5),[w,d],S(-.5)],g,1.5/r)}else n.beginPath(),A(n,"circle",[b,f],v),Object.assign(n,{strokeStyle:g,lineWidth:1.5/r}).stroke();typeof u=="string"&&F(n,u.slice(0,Mt),[b,f-v-8/r],12/r,g)}}function ot(n){return Array.isArray(n)&&n.length===2&&n.every(Number.isFinite)}function P(n,t=""){let e=JSON.stringify(n)??"";if(e.length<=60||typeof n!="object"||!n||Array.isArray(n)&&n.every(i=>JSON.stringify(i).length<16))return e;let r=`${t} `,s=Array.isArray(n)?n.map(i=>t?JSON.stringify(i):P(i,r)):Object.entries(n).map(([i,o])=>`${JSON.stringify(i)}: ${P(o,r)}`);return`${e[0]}
${r}${s.join(`,
${r}`)}
${t}${e.at(-1)}`}var St=24,_=class{constructor(t,e){this.playback=t;let r=k.size?.(t.outline.map)??[4,3];if(this.camera=new z(r,()=>this.repaint()),this.element.style.aspectRatio=r.join("/"),this.#t.role="img",this.#t.ariaLabel=`The board ${t.outline.map.id}`,this.repaint=$(this.#t,e,()=>this.#r()),k.draw)this.element.append(this.#t,this.#e),t.on("moment tween",()=>this.#r());else{let s=this.element.appendChild(a("pre","text"));t.on("moment",()=>{s.textContent=P(t.moment?.eye?.view??t.moment?.frames[0])})}}playback;element=a("div","board");camera;showsMarks=!0;follows=!1;repaint;#t=a("canvas","canvas");#e=a("div","tip");#n;listen(t){this.camera.listen(this.#t,t);let e=r=>{this.#n=r,this.repaint()};this.#t.onmousemove=({offsetX:r,offsetY:s})=>e([r,s]),this.#t.onmouseleave=()=>e()}follow(t){this.follows=t;let e=t?Math.max(...this.camera.size)/St:1;this.camera.zoomBy(e/this.camera.zoom)}#r(){try{this.#s()}catch(t){this.#e.textContent=`The game's painter failed: ${t}`}}#s(){let{moment:t,progress:e,outline:r,isPlaying:s}=this.playback;if(!t||!this.#t.clientWidth||!this.#t.clientHeight)return;let{pen:i,width:o,height:c}=O(this.#t),[l,...m]=t.frames,u=t.eye&&{...t.eye,action:t.eye.record.action},h={board:r.map,frame:l,earlier:m,progress:e,eye:u,scale:1},g=this.follows&&k.focus?.(h);g&&this.camera.approach(g,s?.08:1),this.camera.aim(i,[o,c]),h.scale=this.camera.scale,i.save(),k.draw?.(i,h),i.restore();let b=(p,v)=>k.place?.(p,r.map,v)??p;for(let[p,v]of this.showsMarks?t.notes.entries():[])lt(i,v,b,h.scale,C(p));let f=this.#n&&k.describe?.(this.camera.onBoard(this.#n),h);this.#e.textContent=f??"",this.#t.style.touchAction=this.camera.zoom>1?"none":"pan-y"}};var mt="On the timeline: \u25AE battle  \u25C6 raze  \u2715 strike",ct=2;function ht(n,t,e){let r=a("canvas","canvas"),s=Object.assign(a("input","slider"),{type:"range",ariaLabel:"Tick"}),i=a("div","timeline",r,s);s.oninput=()=>n.seek(s.valueAsNumber);let o=$(r,e,()=>{let{pen:c,width:l,height:m}=O(r),{first:u,last:h,turn:g,outline:b}=n,f=d=>ct+(d-u)/(h-u||1)*(l-2*ct);c.fillStyle="#ffffff24",c.fillRect(0,0,f(g),m);let p=new Map;for(let{kind:d,turn:x,weight:S}of t.markers){let M=3*Math.floor(f(x)/3);d==="battle"&&p.set(M,(p.get(M)??0)+S)}let v=Math.max(...p.values());c.fillStyle="#9aa7b8";for(let[d,x]of p)c.fillRect(d,m,2,-3-(m-14)*Math.sqrt(x/v));let w=new Set;for(let{kind:d,turn:x}of t.markers){let S=`${d} ${Math.round(f(x)/4)}`;d==="battle"||w.has(S)||(w.add(S),c.beginPath(),d==="strike"?st(c,[f(x),m-6],3,"#ff7b5c"):A(c,"diamond",[f(x),7],3.5),c.fillStyle="#f0e442",c.fill())}c.fillStyle="#ffffff66",t.done<1&&c.fillRect(0,0,f(t.done*b.lastTurn),1)});return t.addEventListener("change",()=>{i.ariaBusy=String(t.done<1),o()}),n.on("moment state",()=>{Object.assign(s,{min:n.first,max:n.last,value:n.turn}),o()}),i}var Y=[.1,.25,.5,1,2,4,8,16,32],E={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",back:"M3 3h2v10H3zM13 3v10L6 8z",forward:"M11 3h2v10h-2zM3 3v10l7-5z",event:"M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",theme:"M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",follow:"M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",fit:"M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z"},Pt=[["Space","play or pause"],["\u2190 \u2192","step; with Shift, ten ticks"],["Home End","first or last tick"],["[ ]","last or next event"],["\u2191 \u2193","faster or slower"],["+ \u2212 0","zoom in, out, or to fit; or use the wheel, and drag"],["F","follow the fighting"],["V","see as the next seat did"],["M","bots' marks"],["T","light or dark"]];function dt(n,t,e,r){let s=a("div","help",...Pt.map(Tt),k.legend,a("br",""));s.append(mt),s.hidden=!0;let i=d=>{t.seek(r.eventBeside(t.turn,d)??t.turn)},o=()=>Y.find(d=>d>t.speed)??t.speed,c=()=>Y.findLast(d=>d<t.speed)??t.speed,l={" ":()=>t.toggle(),arrowleft:d=>t.step(-d),arrowright:d=>t.step(d),home:()=>t.seek(t.first),end:()=>t.seek(t.last),"[":()=>i(-1),"]":()=>i(1),arrowup:()=>t.setSpeed(o()),arrowdown:()=>t.setSpeed(c()),"+":()=>e.camera.zoomBy(1.5),"=":()=>e.camera.zoomBy(1.5),"-":()=>e.camera.zoomBy(1/1.5),0:()=>h(!1),f:()=>h(!e.follows),v:()=>t.setSeat((t.seat??-1)+1),m:()=>Object.assign(e,{showsMarks:!e.showsMarks}).repaint(),t:()=>Et(n),"?":()=>s.toggleAttribute("hidden")},m=(d,x,S)=>D(d,x,()=>l[S](1));n.tabIndex=0,n.onkeydown=d=>{let x=d.key.toLowerCase();d.target.matches(x===" "?"button,select,summary":"select")||d.ctrlKey||d.metaKey||d.altKey||!Object.hasOwn(l,x)||(d.preventDefault(),l[x](d.shiftKey?10:1))};let u=m(T(E.follow),"Follow the fighting","f"),h=d=>{e.follow(d),u.ariaPressed=String(d)},g=[m("+","Zoom in","+"),m("\u2212","Zoom out","-")],b=m(T(E.fit),"Fit the board","0");k.draw&&e.element.append(a("div","zoom",...g,b,k.focus&&u)),e.element.append(s);let f=m("","Play"," "),p=a("span","clock"),v=[...new Set([...Y,t.speed])].sort((d,x)=>d-x),w=a("select","button",...v.map(d=>new Option(`${d}\xD7`,`${d}`)));return w.ariaLabel="Speed",w.onchange=()=>t.setSpeed(Number(w.value)),t.on("moment state",()=>{let d=t.isPlaying?"Pause":"Play";(f.title!==d||!f.firstChild)&&(y(f,T(t.isPlaying?E.pause:E.play)),Object.assign(f,{title:d,ariaLabel:d})),w.value!==`${t.speed}`&&(w.value=`${t.speed}`),p.textContent=Ot(t)}),a("div","controls",f,m(T(E.back),"Step back","arrowleft"),m(T(E.forward),"Step forward","arrowright"),m(T(E.event),"Next event","]"),w,p,m(T(E.theme),"Light or dark","t"),m("?","Keys and legend","?"))}function Tt([n,t]){return a("div","",a("kbd","",n),t)}function Ot({turn:n,last:t,outline:e}){let r=Math.floor(n*(e.settings?.step_ms??0)/1e3),s=`${Math.floor(r/60)}:${String(r%60).padStart(2,"0")}`;return[`${n} / ${t}`,e.settings?.step_ms&&s,e.isLive&&"live"].filter(Boolean).join(" \xB7 ")}function Et(n){let t=matchMedia("(prefers-color-scheme: dark)").matches?"dark":"light";n.dataset.theme=(n.dataset.theme??t)==="dark"?"light":"dark"}var N=10;function X(n,t,e){let r=a("canvas","canvas"),s=a("div","tabs"),i="",o=$(r,e,()=>{let{pen:l,width:m,height:u}=O(r),{first:h,last:g,turn:b}=n,f=M=>N+(M-h)/(g-h||1)*(m-2*N),p=Lt(t.series.get(i)??[],h,g,m),v=p.flatMap(([,M])=>M),[w,d]=[Math.min(0,...v),Math.max(1,...v)],x=M=>N+(d-M)/(d-w)*(u-2*N);l.fillStyle="#ffffff22";for(let M of[w,d])l.fillRect(0,x(M),m,1);for(let M of n.outline.seats.keys()){let et=p.map(([J,yt])=>[f(J),x(yt[M])]);R(l,et,C(M),1.5);let nt=et.findLast(([J])=>J<=f(b));l.beginPath(),nt&&A(l,U(M),nt,3.5),l.fillStyle=C(M),l.fill()}l.fillStyle="#ffffff88",l.fillRect(f(b),0,1,u);let S=d.toLocaleString("en");F(l,S,[6+3.5*S.length,N],11,"#c5ccd6")}),c=l=>{i=l,r.ariaLabel=`A graph of each seat's ${l}`;for(let m of s.children)m.ariaPressed=String(m.textContent===l);o()};return t.addEventListener("change",()=>{let l=[...t.series.keys()];l.length>s.children.length&&(y(s,...l.map(m=>D(m,`Graph ${m}`,()=>c(m)))),c(i||l[0])),o()}),n.on("moment state",o),r.role="img",r.onpointerdown=r.onpointermove=({buttons:l,offsetX:m})=>{let u=(m-N)/(r.clientWidth-2*N);l&&n.seek(n.first+u*(n.last-n.first))},a("div","graph",s,a("div","plot",r))}function Lt(n,t,e,r){let s=[];for(let i=t,o=t;i<=e;i++)n[i]&&(i>=o||i===e)&&(s.push([i,n[i]]),o=i+(e-t)/r);return s}var H=class extends EventTarget{series=new Map;markers=[];done=0;constructor(t){super(),t.onFindings=e=>this.#t(e),t.call("survey")}eventBeside(t,e){let r={},s=this.markers.flatMap(({kind:i,turn:o})=>{let c=i!=="raze"&&o-r[i]<=12;return r[i]=o,c?[]:[o]});return e>0?s.find(i=>i>t):s.findLast(i=>i<t)}#t({samples:t,markers:e,done:r}){for(let{turn:s,measures:i}of t)for(let[o,c]of Object.entries(i)){let l=this.series.get(o)??[];l[s]=c,this.series.set(o,l)}this.markers.push(...e),this.done=r,this.dispatchEvent(new Event("change"))}};var Ct=40;function j(n){let t=a("span","swatch",a("span",U(n)));return t.style.color=C(n),t}function Z(n,t,e){let r=a("div","seats");for(let[s,i]of t.entries()){let[o,c]=[a("span","result"),a("span","numbers")],l=a("span","name",i),m=e>0&&a("span","hint",`${s}`),u=a(e?"button":"div","seat",j(s),m,l,o,c);r.append(u),e&&(Object.assign(u,{type:"button",title:`See as seat ${s} did`}),u.onclick=()=>n.setSeat(n.seat===s?void 0:s),n.on("moment state",()=>{let{moment:h,outline:g}=n;if(!h)return;u.ariaPressed=String(n.seat===s);let b=Object.entries(k.measures?.(h.frame)??{}).slice(0,e);y(c,b.map(([w,d])=>`${w} ${d[s]}`).join(" \xB7 "));let f=h.turn===g.turns,p=f&&`rank ${g.ranks?.[s]}`,v=Nt(g.seats[s],h.turn,f);y(o,[v,p].filter(Boolean).join(" \xB7 "))}))}return r}function Nt({forfeit:n,forfeit_tick:t,stop:e},r,s){let i=typeof e=="string"&&e.slice(0,Ct);return n?r>=(t??0)&&`forfeit: ${n}${i?` (${i})`:""}`:s&&i&&`stopped: ${i}`}function pt(n,t){let e=a("div","facts"),r=a("pre","view"),s=a("details","",a("summary","","The view that it was sent"),r),i=()=>y(r,s.open&&P(n.moment?.eye?.view));return s.ontoggle=i,n.on("moment",()=>{let o=n.moment,c=o.notes.map((u,h)=>{let g=at(u);return g&&a("div","note",j(h),a("span","",g))}),m=a("p","hint",n.seat===void 0?"Choose a seat to see what its bot saw, and what it did.":"It has had no view yet.");y(e,...c,...o.eye?zt(o.turn,o.eye,t,n.outline):[m]),s.hidden=!o.eye,i()}),a("div","inspector",e,s)}function zt(n,t,e,r){let{action:s,action_digest:i,strike:o,refused:c}=t.record,{turn_ms:l,meter:m}=r.settings??{},u=r.timeTotals&&ut(t.timeUs),h=ut(r.seats[t.seat].startup_us),g=t.tick===n?"on tick":"was last asked on tick",b=Object.entries(c?.counts??{}).map(([p,v])=>`${v} ${p}`),f=c?.first.map(({reason:p,order:v})=>`${p} ${JSON.stringify(v)}`);return[a("div","heading",`${e[t.seat]} ${g} ${t.tick}`),u&&B("Time",`${u} of ${l}${m?", metered":""}`),h&&B("Start-up",h),!!o&&a("div","warning",B("Strike",o)),B("Action",a("pre","action",i?P(s):"none")),f&&a("div","warning",B("Refused",b.join(", "))),f&&a("pre","refused",f.join(`
`))]}function ut(n){return typeof n=="number"?`${(n/1e3).toFixed(3)} ms`:void 0}function B(n,t){return a("div","fact",a("span","hint",n),t)}var V=class extends EventTarget{constructor(e,r,s,i){super();this.source=e;this.outline=r;this.settings=s;this.life=i;this.speed=Number(s.speed)>0?Number(s.speed):1,this.seat=r.seats[s.seat??-1]&&Number(s.seat),this.seek(s.turn??this.first)}source;outline;settings;life;moment;progress=1;isPlaying=!1;speed;seat;turn=0;#t=!1;#e=!1;#n=0;get first(){return Q(this.settings.from??0,0,this.last)}get last(){return Q(this.settings.to??this.outline.lastTurn,0,this.outline.lastTurn)}on(e,r){for(let s of e.split(" "))this.addEventListener(s,r)}async seek(e){if(this.turn=Q(e,this.first,this.last),this.#n++,this.#e=!0,this.#i("state"),!this.#t){for(this.#t=!0;this.#e;)this.#e=!1,this.#a(await this.#o(this.turn),1);this.#t=!1,this.isPlaying&&this.#l(this.#n)}}step(e){this.isPlaying=!1,this.seek(this.turn+e)}play(){this.isPlaying=!0,this.seek(this.turn>=this.last&&!this.#r?this.first:this.turn)}toggle(){this.isPlaying?this.step(0):this.play()}setSpeed(e){this.speed=e,this.#i("state")}setSeat(e){this.seat=this.outline.seats[e??-1]&&e,this.seek(this.turn)}grow(e){this.outline=e,this.#i("state")}get#r(){return this.outline.isLive&&this.turn!==this.settings.to}get#s(){return this.speed*this.settings.turnsPerSecond}async#l(e){let r=()=>e===this.#n&&!this.life.aborted,s=()=>{let o=Math.ceil(this.#s/25);return this.turn<this.last?this.#o(Math.min(this.turn+o,this.last)):this.settings.loops&&!this.#r?this.#o(this.first):void 0},i=performance.now();for(let o=s();r()&&(o||this.#r);){let c=await(o??ft().then(()=>{}));if(!r())return;let l=c?c.turn-this.turn:0;if(this.turn+=l,o=s(),!c)continue;let m=Math.max(1,l)/this.#s*1e3;i=Math.max(i,performance.now()-m/2)+m;let u=l===1&&(c.eye?.tick??c.turn)===c.turn;this.#a(c,u?0:1);do{if(await ft(),!r())return;u&&(this.progress=Math.max(0,Math.min(1,1-(i-performance.now())/m))),this.#i("tween")}while(performance.now()<i);o??=s()}r()&&this.step(0)}#o(e){return this.source.call("moment",e,this.seat)}#a(e,r){this.moment=e,this.progress=r,this.#i("moment")}#i(e){this.dispatchEvent(new Event(e))}};function Q(n,t,e){return Math.max(t,Math.min(e,Math.round(Number(n))||0))}function ft(){return new Promise(requestAnimationFrame)}var tt="",gt='(()=>{var _={turnsPerSecond:2};var l=class extends Error{};var f=typeof leitaiEngine>"u"?void 0:leitaiEngine.digest;function c(r,e){try{return JSON.parse(leitaiEngine.invoke(r,JSON.stringify(e)))}catch(t){let{payload:n,message:s}=t;throw new l(`The game cannot play this replay. ${n?.message??s}`)}}var m=40,L=100,C=12,y=class{constructor(e){this.replay=e}replay;#e=new Map;#t=new Map;#n;around(e){let t=[e,e-1,e-2,e-3].filter(i=>i>=0),n=t.findLast(i=>!this.#t.has(i));if(n!==void 0){let i=this.#t.has(n-1),a=Math.min(e+(i?C:0),this.replay.deltas.length);for(let[o,p]of this.range(n,a).entries())this.#t.set(n+o,p)}let s=t.map(i=>this.#t.get(i));for(let i of[...this.#t.keys()].slice(0,-L))this.#t.delete(i);return s}range(e,t){if(this.replay.decoded)return this.replay.decoded.frames.slice(e,t+1);for(let s=m;s<e&&this.#n;s+=m)this.#e.has(s)||this.#s(s,s);let n=[];for(;e+n.length<=t;)n.push(...this.#s(e+n.length,t));return n}state(e){let t={...this.#r(e,e),turn:e};return c("replay-decode",t).wave_state}#s(e,t){let n=c("replay-decode",{...this.#r(e,t),from:e,to:t});if(!n.frames?.length)throw new l(`The game gives no frame for turn ${e}.`);return n.checkpoint&&(this.#n=[n.to,n.checkpoint],n.to%m===0&&this.#e.set(n.to,n.checkpoint)),n.frames}#r(e,t){let n=e-e%m;for(;n>0&&!this.#e.has(n);)n-=m;let s=this.#e.get(n);this.#n&&n<this.#n[0]&&this.#n[0]<=e&&([n,s]=this.#n);let{deltas:i,ticks:a,private:o,...p}=this.replay;return{payload:{...p,deltas:i.slice(n,t)},checkpoint:s}}};var j="leitai-replay/1",x="This is not a Leitai replay. Open a file that `leitai play` wrote.",R="This replay is cut short or damaged. Fetch it again.";async function U(r){let e=await M(r);if(!String(e?.format).startsWith("leitai-replay/")||!e)throw new l(x);if(e.format!==j)throw new l("This replay needs a newer viewer.");if(f?e.engine_digest!==f:!e.decoded){let p=String(e.engine_digest).slice(0,19);throw new l(`This replay is of another game or version (engine ${p}\\u2026), which this viewer would draw wrongly. Open it with \\`leitai view\\`.`)}let{seats:t,deltas:n,ticks:s,map:i,turns:a=0}=e;if(!([t,n,s].every(Array.isArray)&&s.every(Array.isArray))||!i||!t.every(Boolean)||Math.min(n.length,s.length)<a)throw new l(R);return e}async function S(r){let e=await M(r),t=e?.map??e;if(!t?.players||!f)throw new l("This is not a board that can be drawn.");return{game:"",engine_digest:f,seed:0,map:t,...{seats:[],deltas:[],ticks:[],turns:0}}}function I(r,e){let{deltas:t=[],ticks:n=[],private:s=[],...i}=JSON.parse(e);r.deltas=r.deltas.concat(t),r.ticks=r.ticks.concat(n);for(let[a,{notes:o}]of s.entries())Object.assign(r.private?.[a]?.notes??{},o);Object.assign(r,i)}async function M(r){if(!(r instanceof Blob||r instanceof ArrayBuffer||ArrayBuffer.isView(r))&&typeof r!="string")return r;let t=new Blob([r]),n=await t.slice(0,200).text(),s=n.startsWith("");try{let i=new DecompressionStream("gzip");return await new Response(s?t.stream().pipeThrough(i):t).json()}catch{throw new l(s||n.includes("leitai-replay/")?R:x)}}var H=m/2,g=class{constructor(e,t,n){this.replay=e;this.frames=t;this.painter=n}replay;frames;painter;#e=0;#t=0;next(){let e=this.replay.deltas.length;if(this.#e<=e){let i=this.#e;return this.#e+=m,this.#s(i,this.frames.range(i,i),[])}if(this.#t>e)return;let t=this.#t,n=this.frames.range(t,Math.min(t+H-1,e));this.#t+=n.length;let s=n.flatMap((i,a)=>this.#n(i,t+a));return this.#s(t,n,s)}#n(e,t){let n=(this.painter.happenings?.(e)??[]).map(i=>({...i,turn:t})),s=this.replay.ticks[t-1]?.filter(i=>i?.strike).length;return s?[{kind:"strike",turn:t-1,weight:s},...n]:n}#s(e,t,n){return{samples:t.map((i,a)=>({turn:e+a,measures:this.painter.measures?.(i)??{}})),markers:n,done:this.#t/(this.replay.deltas.length+1)}}};var b=class{constructor(e){this.replay=e;this.#e=e.seats.map(()=>({turns:0,sumUs:0,slowestUs:0,slowestTick:0})),this.#t=e.seats.map(()=>[]),this.update()}replay;#e;#t;#n=[];#s=0;update(){for(;this.#s<this.replay.ticks.length;this.#s++){let e=this.#s;this.replay.ticks[e].some(Boolean)&&this.#n.push(e);for(let t=0;t<this.#e.length;t++)this.#i(t,e)}}totals(){return this.#e.some(({sumUs:e})=>e>0)?this.#e:void 0}at(e){let t=P(this.#n,e,n=>n)??-1;return this.#t.map((n,s)=>({timeUs:this.timeUs(s,t),strike:this.replay.ticks[t]?.[s]?.strike??null,bankUs:P(n,e,i=>i.tick)?.bankUs??this.#r}))}timeUs(e,t){let{settings:n,seats:s,ticks:i}=this.replay,a=i[t]?.[e]?.time_us;if(typeof a!="number"||t<(n?.opening_ticks??0))return;let o=s[e].forfeit_tick??Number.POSITIVE_INFINITY;return t<o||t===o&&a>0?a:void 0}get#r(){return(this.replay.settings?.time_bank_ms??0)*1e3}#i(e,t){let n=this.timeUs(e,t);if(n===void 0)return;let s=this.#e[e];(!s.turns||n>s.slowestUs)&&(s.slowestUs=n,s.slowestTick=t),s.turns++,s.sumUs+=n;let i=n-(this.replay.settings?.turn_ms??0)*1e3,a=this.#t[e],o=a.at(-1)?.bankUs??this.#r;i>0&&o>0&&a.push({tick:t,bankUs:Math.max(0,o-i)})}};function P(r,e,t){let[n,s]=[0,r.length];for(;n<s;){let i=n+s>>1;t(r[i])<=e?n=i+1:s=i}return r[n-1]}var D=4,w=class{constructor(e,t){this.replay=e;this.frames=t}replay;frames;#e=Number.POSITIVE_INFINITY;#t="";of(e,t){if(this.replay.decoded)return this.replay.decoded.views[t][e];for((t<this.#e||t>this.#e+D)&&this.#n(t);this.#e<t;this.#e++){let s=this.replay.ticks[this.#e].flatMap((i,a)=>i?.action_digest?[{m:0,seat:a,action:i.action}]:[]);this.#t=c("step",{wave_state:this.#t,actions:s}).wave_state}let{views:n}=c("observe",{wave_state:this.#t});return n.find(s=>s.seat===e)?.view}#n(e){let t=e>0&&this.frames.state(e-1);if(t)[this.#e,this.#t]=[e-1,t];else if(e<this.#e){let{seed:n,map:s,max_turns:i,seat_options:a}=this.replay,o={seeds:[n],map:s,max_turns:i,seat_options:a};[this.#e,this.#t]=[0,c("worldgen",o).wave_state]}}};var u,d,A,h,v,O,E={async open(r,e){return u=await(e?S:U)(r),d=new y(u),A=new w(u,d),h=new b(u),d.around(0),F()},extend(r){return I(u,r),h.update(),F()},moment(r,e){let t=e===void 0?-1:V(e,r),n=e!==void 0&&u.ticks[t]?.[e],s=n?t:r,i=u.seats.map((W,T)=>n&&T!==e?void 0:u.private?.[T]?.notes?.[s]),[a]=d.around(r),o={turn:r,frame:a,frames:d.around(s),notes:i,times:h.at(r)};if(!n)return o;let p=h.timeUs(e,t);return{...o,eye:{seat:e,tick:t,view:A.of(e,t),record:n,timeUs:p}}},survey(){v??=new g(u,d,_)}};function V(r,e){let t=Math.min(e,u.seats[r].forfeit_tick??e);return u.ticks.findLastIndex((n,s)=>s<=t&&n[r])}function F(){let{deltas:r,ticks:e,private:t,decoded:n,...s}=u,i=u.reason===void 0;return{...s,lastTurn:r.length,isLive:i,timeTotals:h.totals()}}function k(r){postMessage(r)}function B(r){return r instanceof l?r.message:`This replay cannot be shown (${r}).`}function N(r){clearTimeout(O),O=setTimeout(()=>{try{let e=v?.next();if(!e)return;k({findings:e}),N(0)}catch(e){v=void 0,k({problem:B(e)})}},r)}self.onmessage=async({data:{id:r,name:e,values:t}})=>{try{k({id:r,result:await Reflect.apply(E[e],E,t)})}catch(n){k({id:r,problem:B(n)})}N(10)};})();\n';var W=class{constructor(t,e){this.onProblem=e;let r=new Blob(["",gt],{type:"text/javascript"}),s=URL.createObjectURL(r);this.#t=new Worker(s),this.#t.onmessage=({data:i})=>{if(!t.aborted){if("problem"in i)return e(i.problem);if("findings"in i)return this.onFindings(i.findings);this.#e.get(i.id)?.(i.result),this.#e.delete(i.id)}},this.#t.onerror=()=>e("This browser, or this page, cannot run the game."),t.addEventListener("abort",()=>{this.close(),URL.revokeObjectURL(s)})}onProblem;onFindings=()=>{};#t;#e=new Map;#n=0;call(t,...e){return new Promise(r=>{this.#e.set(++this.#n,r);try{this.#t.postMessage({id:this.#n,name:t,values:e})}catch{this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.")}})}close(){this.#t.terminate()}};var vt=`/* Every rule is under the root's class. A host page sets the --leitai- variables. */
.leitai-viewer {
  --lv-background: var(--leitai-background, light-dark(#fff, #1b2028));
  --lv-text: var(--leitai-text, light-dark(#1b2028, #e7ebf0));
  --lv-muted: var(--leitai-muted, light-dark(#59636f, #9ba6b4));
  --lv-border: var(--leitai-border, light-dark(#d5dae1, #363e4a));
  --lv-accent: var(--leitai-accent, light-dark(#0b62b0, #6cb8f0));
  --lv-caution: light-dark(#9a6700, #e3b341);
  --lv-warning: light-dark(#b3360b, #ff9b7d);
  --lv-board: #12161c;
  box-sizing: border-box;
  contain: inline-size;
  container-type: inline-size;
  width: 100%;
  height: 100%;
  overflow: auto;
  color-scheme: light dark;
  color: var(--lv-text);
  background: var(--lv-background);
  font: 14px / 1.4 var(--leitai-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: start;
  outline: none;

  &[data-theme="light"] {
    color-scheme: light;
  }
  &[data-theme="dark"] {
    color-scheme: dark;
  }
  :where(div, span, p, pre, button, select, input, canvas, details, summary, kbd),
  :where(table, caption, tr, th, td) {
    all: revert;
    box-sizing: border-box;
    min-width: 0;
  }
  :where([hidden]) {
    display: none;
  }
  :focus-visible {
    outline: 2px solid var(--lv-accent);
    outline-offset: -2px;
  }
  pre {
    margin: 0;
    font:
      12px / 1.4 ui-monospace,
      monospace;
    white-space: pre-wrap;
    word-break: break-all;
  }
  .lv-message {
    margin: 0;
    padding: 1.5em;
    overflow-wrap: anywhere;
  }

  .lv-main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .lv-stage > .lv-main {
    height: auto;
  }
  .lv-side {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px;
    border-top: 1px solid var(--lv-border);
  }
  @container (min-width: 720px) {
    .lv-stage {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) 330px;
      height: 100%;
    }
    .lv-side {
      contain: size;
      overflow-y: auto;
      border-top: 0;
      border-left: 1px solid var(--lv-border);
    }
  }

  .lv-board {
    position: relative;
    flex: 1 1 auto;
    width: 100%;
    min-height: 0;
    max-height: 100vh;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  & > .lv-board {
    height: 100%;
  }
  .lv-canvas,
  .lv-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-tip,
  .lv-help {
    position: absolute;
    left: 8px;
    max-width: calc(100% - 56px);
    max-height: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    font-size: 12px;
    white-space: pre-wrap;
  }
  .lv-tip {
    top: 8px;
    pointer-events: none;
    &:empty {
      display: none;
    }
  }
  .lv-help {
    bottom: 8px;
    overflow: auto;
  }
  kbd {
    display: inline-block;
    width: 6.5em;
    font: inherit;
    font-weight: 600;
  }
  .lv-zoom {
    position: absolute;
    top: 6px;
    right: 6px;
    display: grid;
    border-radius: 6px;
    background: #0008;
  }

  .lv-timeline {
    position: relative;
    flex: none;
    height: 30px;
    border-top: 1px solid #363e4a;
  }
  .lv-slider {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    background: none;
    cursor: pointer;
    &::-webkit-slider-thumb {
      width: 4px;
      height: 29px;
      appearance: none;
      background: #fff;
    }
    &::-moz-range-thumb {
      width: 4px;
      height: 29px;
      border: 0;
      border-radius: 0;
      background: #fff;
    }
  }
  .lv-controls {
    display: flex;
    align-items: center;
    padding: 4px;
  }
  .lv-clock {
    flex: 1;
    padding: 0 6px;
    color: var(--lv-muted);
    font-size: 13px;
    line-height: 1.1;
  }
  .lv-button,
  .lv-seat {
    border: 0;
    border-radius: 6px;
    color: inherit;
    background: none;
    font: inherit;
    &:is(button, select) {
      cursor: pointer;
    }
    &:is(button, select):hover {
      background: #8883;
    }
    &[aria-pressed="true"] {
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0 6px;
  }
  option {
    color: var(--lv-text);
    background: var(--lv-background);
  }
  svg {
    width: 16px;
    height: 16px;
    fill: currentColor;
    fill-rule: evenodd;
  }

  .lv-seats {
    display: flex;
    flex-wrap: wrap;
  }
  .lv-seat {
    display: flex;
    align-items: center;
    gap: 0 6px;
    max-width: 100%;
    padding: 4px 6px;
    text-align: start;
  }
  .lv-name {
    max-width: 14em;
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-numbers,
  .lv-hint {
    margin: 0;
    color: var(--lv-muted);
    font-size: 12px;
  }
  .lv-result {
    color: var(--lv-accent);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  .lv-side .lv-seat {
    flex-wrap: wrap;
    width: 100%;
    .lv-numbers {
      margin-left: auto;
    }
  }
  .lv-swatch {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
    background: var(--lv-board);
    & > * {
      width: 10px;
      height: 10px;
      background: currentColor;
    }
  }
  .lv-circle {
    border-radius: 50%;
  }
  .lv-diamond {
    transform: rotate(45deg) scale(0.9);
  }
  .lv-triangle {
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }

  .lv-times {
    width: 100%;
    border-spacing: 0;
    font: inherit;
    font-size: 12px;
    white-space: nowrap;
    caption {
      text-align: start;
      white-space: normal;
    }
    .lv-heading {
      font-size: 14px;
    }
    th,
    td {
      padding: 1px 0 1px 6px;
      font-weight: normal;
      text-align: end;
    }
    th:first-child {
      width: 3em;
      padding-left: 0;
      text-align: start;
    }
    /* Fixed, so that the bars keep their length as the figures change. */
    td:nth-child(n + 3) {
      width: 4.2em;
    }
    [data-state="over"] {
      --lv-accent: var(--lv-caution);
    }
    [data-state="timeout"] {
      --lv-accent: var(--lv-warning);
    }
    :is([data-state="over"], [data-state="timeout"]) td:nth-child(3) {
      color: var(--lv-accent);
      font-weight: 600;
    }
  }
  .lv-who {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--lv-muted);
  }
  .lv-bar {
    contain: strict;
    height: 12px;
    border-radius: 2px;
    background: var(--lv-border);
  }
  .lv-used {
    height: 100%;
    color: var(--lv-background);
    background: var(--lv-accent);
    font-size: 10px;
    line-height: 12px;
    text-align: center;
  }
  .lv-link {
    padding: 0;
    border: 0;
    color: inherit;
    background: none;
    font: inherit;
    &:enabled {
      text-decoration: underline dotted;
      cursor: pointer;
    }
  }

  .lv-graph {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .lv-main > .lv-graph {
    flex: 1;
  }
  .lv-plot {
    position: relative;
    flex: 1 0 110px;
    overflow: hidden;
    border-radius: 6px;
    cursor: pointer;
  }
  .lv-tabs {
    font-size: 12px;
  }
  .lv-inspector,
  .lv-facts {
    display: grid;
    gap: 6px;
  }
  .lv-heading {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .lv-fact,
  .lv-note {
    display: flex;
    gap: 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-fact > .lv-hint {
    flex: 0 0 4.2em;
    line-height: 1.6;
  }
  .lv-warning {
    color: var(--lv-warning);
  }
  summary {
    cursor: pointer;
  }
}
`;function K(n,t,e,r){if(!n?.append)throw new TypeError("Give the viewer an element to go into.");let s=new AbortController,i=a("style","",vt),o=a("div","",i,a("p","message","Loading\u2026"));o.className="leitai-viewer",o.dataset.tier=e.kind,(e.theme==="light"||e.theme==="dark")&&(o.dataset.theme=e.theme),n.append(o);let c=h=>{s.abort(),y(o,i,Object.assign(a("p","message",h),{role:"alert"})),o.dataset.tier="message"},l=new W(s.signal,c),m=l.call("open",t,e.kind==="map").then(h=>{let g=e.kind==="thumb",b=e.turn??(g?h.lastTurn:void 0),f={loops:e.kind==="tile",turnsPerSecond:k.turnsPerSecond??10},p=new V(l,h,{...e,turn:b,...f},s.signal);return y(o,i,...r({root:o,source:l,playback:p,life:s.signal})),p.on("moment",()=>{let{turn:v,frame:w}=p.moment??{};o.dataset.turn===`${v}`||v===void 0||(o.dataset.turn=`${v}`,e.onTurn?.(v,w))}),g||e.kind==="map"?p.on("moment",()=>l.close()):(e.autoplay??f.loops)&&p.play(),p});m.catch(h=>c(`This replay cannot be shown (${h}).`));let u=h=>{m.then(h,()=>{})};return{ready:new Promise(h=>{u(g=>g.on("moment",()=>h(!0))),s.signal.addEventListener("abort",()=>h(!1)),s.signal.aborted&&h(!1)}),seek:h=>u(g=>g.seek(h)),play:()=>u(h=>h.play()),pause:()=>u(h=>h.step(0)),extend:h=>u(async g=>g.grow(await l.call("extend",h))),destroy(){s.abort(),o.remove()}}}var $t="\u2013";function wt(n,t){let{settings:e}=n.outline;if(!e?.turn_ms)return;let r=!!e.time_bank_ms,s=a("tr","",I("seat","The seat's number"),Object.assign(I("this turn","The time of this turn, against the limit"),{colSpan:2}),r&&I("bank","What is left of the time bank after this turn"),I("mean","The mean time of a turn, over the whole match"),I("slowest","The slowest turn of the whole match")),i=t.map((c,l)=>_t(n,l,c,e.turn_ms,r)),o=a("table","times",Rt(e),s,...i);return n.on("moment state",()=>{o.hidden=!n.outline.timeTotals}),o.hidden=!0,o}function Rt({turn_ms:n,meter:t}){let e=a("span","heading",t?"Metered time":"Time");t&&(e.title="Counted from the instructions that each bot ran");let r=a("span","hint",` in ms \xB7 limit ${n.toLocaleString("en")} a turn`);return a("caption","",e,r)}function I(n,t){return Object.assign(a("th","hint",n),{title:t,scope:"col"})}function _t(n,t,e,r,s){let i=f=>a("td","",f),o=a("th","",a("span","who",j(t),`${t}`));Object.assign(o,{title:e,ariaLabel:e,scope:"row"});let c=a("div","used"),l=Object.assign(a("button","link"),{type:"button"}),[m,u,h]=[i(),i(),i()],g=i(a("div","bar",c)),b=a("tr","",o,g,m,s&&u,h,i(l));return n.on("moment",()=>{let{timeUs:f,strike:p,bankUs:v}=n.moment.times[t],w=(f??0)/(r*1e3);c.style.width=f===void 0?"0":`max(2px, ${Math.min(1,w)*100}%)`,b.dataset.state=p==="timeout"?"timeout":w>1?"over":"",y(c,p==="timeout"&&"timeout"),y(m,G(f)),y(u,G(v))}),n.on("moment state",()=>{let f=n.outline.timeTotals?.[t],p=f?.turns?f:void 0;y(h,G(p&&p.sumUs/p.turns));let v=G(p?.slowestUs);l.textContent!==v&&y(l,v),l.disabled=!p,l.title=p?`Go to tick ${p.slowestTick}`:"",l.onclick=()=>p&&n.step(p.slowestTick-n.turn)}),b}function G(n){return n===void 0?$t:n>0&&n<5?"<0.01":n>0&&n<99950?(n/1e3).toFixed(n<9995?2:1):Math.round(n/1e3).toLocaleString("en")}var Ht=4;function Ge(n,t,e={}){let r=e.tier??"stage";return K(n,t,{...e,kind:r},({root:s,source:i,playback:o,life:c})=>{let l=new _(o,c),m=bt(o,e),u=w=>e.labels!==!1&&Z(o,m,w);if(r==="thumb")return[l.element];if(r==="tile")return[a("div","main",l.element,u(0))];let h=new H(i);l.listen(()=>s.matches(":focus-within"));let g=[ht(o,h,c),dt(s,o,l,h)];if(r==="player")return[a("div","main",l.element,...g,u(1))];let b=k.measures&&X(o,h,c),f=[wt(o,m),pt(o,m)],p=[jt(o),u(Ht),b,...f],v=a("div","main",l.element,...g);return[a("div","stage",v,a("div","side",...p))]})}function Je(n,t,e={}){return K(n,t,{...e,kind:"graph"},({source:r,playback:s,life:i})=>{let o=e.labels!==!1&&Z(s,bt(s,e),0);return[a("div","main",X(s,new H(r),i),o)]})}function qe(n,t,e={}){return K(n,t,{...e,kind:"map"},({playback:r,life:s})=>[new _(r,s).element])}function Ye(n,t,e){if(!e?.map)throw new TypeError("drawFrame needs { map }: the replay's board.");let{pen:r,width:s,height:i}=O(n);if(!k.draw){Object.assign(r,{fillStyle:"#fff",font:"12px monospace"});for(let[c,l]of P(t).split(`
`).entries())r.fillText(l,8,16*c+16)}let o=new z(k.size?.(e.map)??[1,1]);r.save(),o.aim(r,[s,i]),k.draw?.(r,{board:e.map,frame:t,earlier:[],progress:1,scale:o.scale}),r.restore()}function bt({outline:n},{labels:t}){return n.seats.map(({name:e},r)=>{let s=Array.isArray(t)?t[r]:void 0;return String(s??(t!==!1&&e?e:`seat ${r}`))})}function jt(n){let t=a("div","heading");return n.on("moment state",()=>{let{game:e,map:r,reason:s,turns:i}=n.outline,o=n.moment?.turn===i&&`: ${String(s).replaceAll("_"," ")}`;y(t,`${e} on ${r.id}`,o)}),t}export{tt as _engineScript,Ye as drawFrame,Ge as mount,Je as mountGraph,qe as mountMap};
